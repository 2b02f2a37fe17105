<script setup>
import { ref } from 'vue';
import { FRUITS } from '../../samples.js';

const [count, payment, view, volume, crates, stars] = [ref(0), ref('Card'), ref(0), ref(30), ref(5), ref(1)];
const isLongEnough = (text) => text?.length > 2 || 'Too short';
</script>

<template>
  <div class="row">
    <v-btn id="count" color="primary" @click="count++">Count</v-btn>
    <span>Count: {{ count }}</span>
    <v-btn-toggle v-model="view">
      <v-btn>List</v-btn>
      <v-btn>Tiles</v-btn>
    </v-btn-toggle>
    <v-checkbox label="Gift" />
    <v-switch label="Express" />
    <v-radio-group v-model="payment" inline>
      <v-radio label="Card" value="Card" />
      <v-radio label="Cash" value="Cash" />
    </v-radio-group>
  </div>
  <div class="row">
    <v-text-field label="City" clearable :rules="[isLongEnough]" width="200" />
    <v-number-input v-model="crates" label="Crates" :min="1" :max="99" width="200" />
    <v-textarea label="Notes" rows="1" counter width="200" />
  </div>
  <div class="row">
    <v-select label="Fruit" :items="FRUITS" width="200" />
    <v-autocomplete label="Search" :items="FRUITS" width="200" />
    <v-combobox label="Basket" :items="FRUITS" multiple chips width="200" />
  </div>
  <div class="row">
    <v-slider v-model="volume" label="Volume" :step="10" width="200" />
    <v-rating v-model="stars" length="3" />
    <v-otp-input length="3" />
  </div>
</template>
